<Actor type="Armor" resource="actors\armor.xml">
  <PhysicsComponent>
    <Shape>Trigger</Shape>
    <Density>Infinite</Density>
    <RigidBodyTransform>
      <Scale x="24" y="24" z="24"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>models/powerups/armor/armor_red.md3</Mesh>
    <Animator><Animation type="18"/></Animator>
  </MeshRenderComponent>
  <ArmorPickup>
    <Armor code="1" wait="8000" amount="70" maximum="60"/>
  </ArmorPickup>
</Actor>
