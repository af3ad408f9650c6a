<Actor extends="orange_portal">
  <PortalPicture color="#20a0ff"/>
  <LightRenderComponent Color="#105080"/>
</Actor>
